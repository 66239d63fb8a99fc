//! Which instructions of the tensor cores suit a product.

use crate::internal::Scalar;

use super::super::{PRODUCT_CL, Product};
use super::packing::packed_type;
use crate::exec::{ClFile, Path, ProgramKey, Template, TensorCores, cl_file};

static PACKED_CL: ClFile = cl_file!("packed.cl", PRODUCT_CL);
static TILES_CL: ClFile = cl_file!("tiles.cl", PACKED_CL);
const KERNELS: &[&str] = &["pack", "multiply", "add_parts"];
static WARPS: Template = Template::new(Path::Gpu, &cl_file!("warps.cl", TILES_CL), KERNELS);
static WARP_GROUPS: Template =
    Template::new(Path::Gpu, &cl_file!("warp_groups.cl", TILES_CL), KERNELS);

const GROUP: usize = 256;
/// The rows of a tile, as in tiles.cl.
pub(super) const ROWS: usize = 128;

/// How many multiplications take as long as a step of the other kernels.
pub(super) fn speed(ty: Scalar) -> usize {
    if ty.is_short_float() { 8 } else { 1 }
}

/// What runs an instruction together.
#[derive(Clone, Copy)]
enum Team {
    Warp,
    WarpGroup,
}

/// A kernel for the tensor cores, and how it shares a product among work-groups.
#[derive(Clone, Copy)]
pub(super) struct Route {
    team: Team,
    /// The columns of a tile.
    pub cols: usize,
    /// How many parts of the inner axis would keep the device busy.
    pub parts: usize,
}

impl Route {
    /// Those that are faster than the other cores for this product, the fastest first.
    #[inline]
    pub fn all_for(
        product: &Product,
        cores: TensorCores,
        units: usize,
    ) -> impl Iterator<Item = Route> + use<> {
        // Packing must pay: it is a launch, moves the factors once more, and fills them up to whole tiles.
        let (side, inner) = (product.a.lines.min(product.b.lines), product.inner);
        let work = product.len().saturating_mul(inner);
        let is_worthwhile = match product.ty {
            Scalar::Double => cores.doubles && side >= 192 && inner >= 64 && work >= 3 << 27,
            // They are multiplied as doubles, which loses nothing.
            Scalar::Float => cores.fast_doubles && side >= 512 && inner >= 1000 && work >= 1 << 30,
            _ => cores.halves && side >= 64 && inner >= 32,
        };
        let route = |team, cols| {
            // A part must take longer than the launch that adds it.
            let parts = (units / product.blocks(ROWS, cols)).min(inner / (256 * speed(product.ty)));
            Route { team, cols, parts: parts.max(1) }
        };
        let time = |Route { cols, parts, .. }| {
            (product.blocks(ROWS, cols) * parts).div_ceil(units) * cols * inner.div_ceil(parts)
        };
        // A wide tile loads a quarter less for each sum, but may leave more units idle.
        let (narrow, wide) = (route(Team::WarpGroup, 128), route(Team::WarpGroup, 256));
        let by_groups = if time(wide) <= time(narrow) { wide } else { narrow };
        // A short inner axis doesn't fill their pipeline, so they aren't worth building twice.
        let suits_groups = product.ty.is_short_float() && cores.warp_groups && inner >= 256;
        let routes = [suits_groups.then_some(by_groups), Some(route(Team::Warp, 128))];
        routes.into_iter().flatten().filter(move |_| is_worthwhile)
    }

    /// The program that multiplies factors of `ty`, and stores its sums as `out`.
    #[inline]
    pub fn key(self, ty: Scalar, out: Scalar, cores: TensorCores) -> ProgramKey {
        let bits = |ty: Scalar| if ty.is_short_float() { Scalar::Ushort } else { ty };
        let (format, sum) = match ty {
            Scalar::Half => ("\"f16\"", Scalar::Float),
            Scalar::Bfloat => ("\"bf16\"", Scalar::Float),
            _ => ("\"f64\"", Scalar::Double),
        };
        let key = match self.team {
            Team::Warp => ProgramKey::new(&WARPS, GROUP).define(
                "CAPABILITY",
                if sum == Scalar::Double && cores.fast_doubles { 90 } else { 80 },
            ),
            Team::WarpGroup => ProgramKey::new(&WARP_GROUPS, GROUP).for_target("sm_90a"),
        };
        key.define("T", bits(out))
            .define("GIVEN", bits(ty))
            .define("FACTOR", packed_type(ty))
            .define("PIECE", 16 / packed_type(ty).size_bytes())
            .define("COLS", self.cols)
            .define("SUM", sum)
            .define("FORMAT", format)
            .define("NARROWS", out.is_short_float())
    }
}
