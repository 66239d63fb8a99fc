//! The feature `num-complex`: complex numbers in kernels.

use num_complex::Complex;

use super::ir::{Expr, ExprKind, Type};
use super::{Data, Float};

impl<T: Float> Data for Complex<T> {
    fn device_type() -> Type {
        Type::structure("Complex", [("re", T::device_type()), ("im", T::device_type())])
    }

    fn to_constant(&self) -> Expr {
        let parts = vec![self.re.to_constant(), self.im.to_constant()];
        Expr { ty: Self::device_type(), kind: ExprKind::Compose(parts) }
    }
}
