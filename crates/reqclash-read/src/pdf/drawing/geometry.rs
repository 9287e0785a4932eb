//! Points, and the affine maps between the coordinate systems of a page.

use std::ops::Sub;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

impl Point {
    pub(super) fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// As seen by a reader of text that runs at `degrees`: `x` along the line, `y` down the page.
    pub(super) fn facing(self, degrees: i16) -> Self {
        let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
        Self { x: self.x * cos + self.y * sin, y: self.x * sin - self.y * cos }
    }

    /// The direction, from 0 to 359.
    pub(super) fn degrees(self) -> i16 {
        (self.y.atan2(self.x).to_degrees().round() as i16).rem_euclid(360)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

/// The six numbers in the order in which PDF writes them.
#[derive(Clone, Copy)]
pub(super) struct Matrix(pub(super) [f32; 6]);

impl Default for Matrix {
    fn default() -> Self {
        Self::shift(0.0, 0.0)
    }
}

impl Matrix {
    pub(super) fn shift(x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    pub(super) fn point(self, x: f32, y: f32) -> Point {
        let (Point { x, y }, [.., e, f]) = (self.vector(x, y), self.0);
        Point { x: x + e, y: y + f }
    }

    pub(super) fn vector(self, x: f32, y: f32) -> Point {
        let [a, b, c, d, ..] = self.0;
        Point { x: a * x + c * y, y: b * x + d * y }
    }

    pub(super) fn then(self, outer: Self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let (across, up, origin) = (outer.vector(a, b), outer.vector(c, d), outer.point(e, f));
        Self([across.x, across.y, up.x, up.y, origin.x, origin.y])
    }
}
