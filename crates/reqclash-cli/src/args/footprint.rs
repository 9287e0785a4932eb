//! The flags that turn time into energy and energy into carbon, in `check` and in `study`.

use clap::Args;

#[derive(Debug, Args)]
pub(crate) struct FootprintArgs {
    /// Take the grid's carbon intensity from this ISO code or English name [default: world average]
    #[arg(long, conflicts_with = "grid_intensity", help_heading = "Footprint")]
    pub country: Option<String>,
    /// The grid's carbon intensity, in grams of CO₂e per kilowatt-hour
    #[arg(long, value_name = "G_PER_KWH", help_heading = "Footprint")]
    pub grid_intensity: Option<f64>,
    /// The power of one busy thread, where energy cannot be measured [default: 4]
    #[arg(long, value_name = "WATTS", help_heading = "Footprint")]
    pub watts_per_core: Option<f64>,
}
