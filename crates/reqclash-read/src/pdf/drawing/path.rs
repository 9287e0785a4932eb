//! Picks out of a page's graphics the straight lines that may be the borders of a table.

use itertools::Itertools;

use super::geometry::Point;

/// A filled shape up to this thick, in points, is a line. A thicker one is shading.
const THICKEST: f32 = 3.5;

pub(super) type Segment = (Point, Point);

/// The corners of each figure of the path that is being built.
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
            match (right - left <= THICKEST, top - bottom <= THICKEST) {
                (true, false) => Some((Point { x, y: bottom }, Point { x, y: top })),
                (false, true) => Some((Point { x: left, y }, Point { x: right, y })),
                _ => None,
            }
        })
    }
}
