//! Draws signals to an SVG file.

use std::error::Error;
use std::path::Path;

use num_complex::Complex32;
use plotters::prelude::*;

/// Draws the real part of each signal under its title, one above the other.
pub fn plot(path: &Path, signals: &[(&str, &[Complex32])]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (800, 200 * signals.len() as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for (area, (title, signal)) in page.split_evenly((signals.len(), 1)).iter().zip(signals) {
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 18))
            .margin(8)
            .x_label_area_size(20)
            .y_label_area_size(35)
            .build_cartesian_2d(0..signal.len(), -3.0f32..3.0)?;
        chart.configure_mesh().disable_mesh().y_labels(7).draw()?;
        chart.draw_series(LineSeries::new(signal.iter().map(|z| z.re).enumerate(), BLUE))?;
    }
    Ok(page.present()?)
}
