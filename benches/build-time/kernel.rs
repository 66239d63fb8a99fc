// A kernel of ordinary size, for the script `kernels`.

#[ocl::kernel]
pub fn smooth(
    #[index] [row, column]: [usize; 2],
    image: ocl::lang::View<f32, 2>,
    radius: usize,
    #[each] out: &mut f32,
) {
    let [height, width] = image.shape();
    let (mut sum, mut weights) = (0.0, 0.0);
    for y in row.saturating_sub(radius)..height.min(row + radius + 1) {
        for x in column.saturating_sub(radius)..width.min(column + radius + 1) {
            let difference = image[[y, x]] - image[[row, column]];
            let weight = (-difference * difference).exp();
            sum += weight * image[[y, x]];
            weights += weight;
        }
    }
    *out = if weights > 0.0 { sum / weights } else { 0.0 };
}
