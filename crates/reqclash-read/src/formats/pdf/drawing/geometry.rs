//! Points, the affine maps between the coordinate systems of a page, and the straight lines of a path.

use std::ops::Sub;

use itertools::Itertools;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

impl Point {
    pub(super) fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// The point in the coordinates of text that runs at `degrees`: `x` along the line, `y` down the page.
    pub(super) fn rotated_to(self, degrees: i16) -> Self {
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

/// A filled shape up to this thick, in points, is a line. A thicker one is shading.
const THICKEST_LINE: f32 = 3.5;

pub(super) type Segment = (Point, Point);

/// The corners of each figure of a path, whose straight lines may be the borders of a table.
#[derive(Default)]
pub(super) struct Path(Vec<Vec<Point>>);

impl Path {
    pub(super) fn move_to(&mut self, point: Point) {
        self.0.push(vec![point]);
    }

    pub(super) fn line_to(&mut self, point: Point) {
        if let Some(figure) = self.0.last_mut() {
            figure.push(point);
        }
    }

    pub(super) fn close(&mut self) {
        if let Some(&start) = self.0.last().and_then(|figure| figure.first()) {
            self.line_to(start);
        }
    }

    pub(super) fn stroked(self) -> impl Iterator<Item = Segment> {
        self.0.into_iter().flat_map(|figure| figure.into_iter().tuple_windows())
    }

    pub(super) fn filled(self) -> impl Iterator<Item = Segment> {
        self.0.into_iter().filter_map(|figure| {
            let (left, right) = figure.iter().map(|corner| corner.x).minmax().into_option()?;
            let (bottom, top) = figure.iter().map(|corner| corner.y).minmax().into_option()?;
            let (x, y) = (left.midpoint(right), bottom.midpoint(top));
            match (right - left <= THICKEST_LINE, top - bottom <= THICKEST_LINE) {
                (true, false) => Some((Point { x, y: bottom }, Point { x, y: top })),
                (false, true) => Some((Point { x: left, y }, Point { x: right, y })),
                _ => None,
            }
        })
    }
}
