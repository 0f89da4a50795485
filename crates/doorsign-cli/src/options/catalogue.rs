//! `--catalogue`: the user's own robots.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use doorsign::agent::{Catalogue, Robot};
use doorsign_files::table::Table;

#[derive(clap::Args)]
pub struct CatalogueOption {
    /// A table of your own robots, with name, operator and purpose columns. They replace known ones of the same name
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
}

impl CatalogueOption {
    pub fn load(&self) -> Result<Catalogue> {
        let Some(path) = &self.catalogue else {
            return Ok(Catalogue::builtin().clone());
        };
        let (mut table, mut own) = (Table::with_column(path, &["name"])?, Vec::new());
        let columns = Robot::COLUMNS.map(|name| {
            table
                .layout()
                .column(&[name, name.trim_end_matches("es"), &format!("{name}s")])
        });
        table.for_each_row(|row| {
            let cells: Result<Vec<_>, _> =
                columns.iter().map(|&column| row.optional(column)).collect();
            let robot = cells.and_then(|cells| {
                Robot::from_cells(cells.iter().map(|cell| cell.as_deref().unwrap_or("")))
            });
            robot
                .map(|robot| own.push(robot))
                .map_err(|cause| anyhow!("{}, line {}: {cause}", path.display(), row.line))
        })?;
        Ok(Catalogue::new(
            own.into_iter()
                .chain(Catalogue::builtin().robots().iter().cloned()),
        ))
    }
}
