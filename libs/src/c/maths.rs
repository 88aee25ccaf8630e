//! The functions of `<math.h>` that a vendor's library lacks.

export! {
    fn jn(order: i32, x: f64) -> f64 { libm::jn(order, x) }
    fn yn(order: i32, x: f64) -> f64 { libm::yn(order, x) }
    fn jnf(order: i32, x: f32) -> f32 { jn(order, x.into()) as f32 }
    fn ynf(order: i32, x: f32) -> f32 { yn(order, x.into()) as f32 }
}
