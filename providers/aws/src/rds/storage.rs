//! The storage of a DBInstance. It only grows, and which of its settings RDS takes depends on its type and size.

use std::time::Duration;

use itertools::Itertools;
use windlass_contract::Reason;
use windlass_crds::aws::rds::instance::{Object, Parameters};

use super::changes;
use super::model::{Call, Extra, Rds};
use crate::resource::prelude::*;

const SIZE: &str = "allocatedStorage";
/// The sizes that Windlass has asked for. Growth that AWS or a person has started is never cancelled.
const REQUESTED: &str = "requestedStorage";
/// The IOPS and the throughput that gp3 includes, below and from the size at which RDS stripes it.
const SMALL: (i32, i32) = (3000, 125);
const STRIPED: (i32, i32) = (12000, 500);
const OPTIMIZATION: Duration = Duration::from_secs(24 * 3600);

/// What a request says about the storage.
#[derive(Debug, PartialEq)]
pub struct Volume {
    pub size: i32,
    pub storage_type: String,
    pub iops: Option<i32>,
    pub throughput: Option<i32>,
}

enum Performance {
    /// RDS refuses a request that names the IOPS or the throughput, even with the values that it reports.
    Included((i32, i32)),
    AtLeast((i32, i32)),
    IopsOnly,
}

impl Volume {
    /// The declared values, and for the others those of the database, of its snapshot, or the defaults.
    pub fn new(want: &Parameters, have: &Parameters, extra: &Extra) -> Self {
        let source = extra.source.as_ref();
        let size = want.allocated_storage.or(have.allocated_storage).or(source.and_then(|it| it.size)).unwrap_or(20);
        let storage_type = want.storage_type.as_ref().or(have.storage_type.as_ref());
        let storage_type =
            storage_type.or(source.and_then(|it| it.storage_type.as_ref())).map_or("gp3", String::as_str);
        let iops = want.iops.or(have.iops).or(source.and_then(|it| it.iops));
        let throughput = want.storage_throughput.or(have.storage_throughput).or(source.and_then(|it| it.throughput));
        let (iops, throughput) = match performance(&want.database.engine, storage_type, size) {
            Performance::Included(_) => (None, None),
            Performance::AtLeast(least) => (iops.max(Some(least.0)), throughput.max(Some(least.1))),
            Performance::IopsOnly => (iops, None),
        };
        Self { size, storage_type: storage_type.into(), iops, throughput }
    }

    fn performance(&self, want: &Parameters) -> Performance {
        performance(&want.database.engine, &self.storage_type, self.size)
    }
}

fn performance(engine: &str, storage_type: &str, size: i32) -> Performance {
    match storage_type {
        "io1" | "io2" => Performance::IopsOnly,
        "gp3" if engine.starts_with("sqlserver") => Performance::AtLeast(SMALL),
        "gp3" if size >= if engine.starts_with("oracle") { 200 } else { 400 } => Performance::AtLeast(STRIPED),
        "gp3" => Performance::Included(SMALL),
        _ => Performance::Included((0, 0)),
    }
}

/// RDS grows storage by at least a tenth.
fn grown(present: i32, wanted: i32) -> i32 {
    if wanted <= present { present } else { wanted.max(present.saturating_add(present.saturating_add(9) / 10)) }
}

/// See [`Extra::grows_from`].
pub fn grows_from(context: &Context, present: Option<i32>, extra: &Extra) -> Option<i32> {
    let (requested, pending) = context.memory.notes.get(REQUESTED).zip(extra.pending.get(SIZE))?;
    present.filter(|_| requested.split(' ').any(|size| size == pending))
}

pub fn complete(want: &mut Parameters, have: &Parameters, extra: &Extra) {
    if let Some(present) = extra.grows_from.or(have.allocated_storage).or(extra.source.as_ref().and_then(|it| it.size))
    {
        want.allocated_storage = want.allocated_storage.map(|wanted| grown(present, wanted));
    }
    let volume = Volume::new(want, have, extra);
    // A limit that leaves no room turns the growth off, and RDS then reports none.
    if want.max_allocated_storage != have.max_allocated_storage {
        want.max_allocated_storage = want.max_allocated_storage.map(|most| if most > volume.size { most } else { 0 });
    }
    match volume.performance(want) {
        Performance::Included(included) => {
            want.iops.take_if(|iops| *iops <= included.0);
            want.storage_throughput.take_if(|throughput| *throughput <= included.1);
        }
        Performance::AtLeast(least) => {
            want.iops = want.iops.map(|iops| iops.max(least.0));
            want.storage_throughput = want.storage_throughput.map(|throughput| throughput.max(least.1));
        }
        Performance::IopsOnly => {}
    }
}

/// Refuses what the volume cannot have. `want` has been through [`complete`].
pub fn check(want: &Parameters, have: &Parameters, extra: &Extra) -> Result<()> {
    let Volume { size, storage_type, iops, throughput } = Volume::new(want, have, extra);
    let fields = [("iops", want.iops, iops), ("storageThroughput", want.storage_throughput, throughput)];
    match fields.into_iter().find(|(_, declared, sent)| declared.is_some() && sent.is_none()) {
        Some((field, ..)) => {
            let problem =
                format!("cannot be chosen for {size} GiB of {storage_type}. Remove it, or change the type or the size");
            Err(Error::invalid(field, problem))
        }
        None if iops.is_none() && storage_type.starts_with("io") && !is_given(want, have, extra) => {
            Err(Error::invalid("iops", format!("{storage_type} needs it. Declare it")))
        }
        None => Ok(()),
    }
}

/// Whether the type is the one that the database or its snapshot has, whose IOPS then stay.
fn is_given(want: &Parameters, have: &Parameters, extra: &Extra) -> bool {
    let given = have.storage_type.as_ref().or(extra.source.as_ref().and_then(|it| it.storage_type.as_ref()));
    want.storage_type.as_ref().is_none_or(|wanted| Some(wanted) == given)
}

pub fn refine<R: Rds<Api = Object>>(planner: &mut Planner<R>) {
    let State { want, have, extra, .. } = &*planner.state.clone();
    if let Err(error) = check(want, have, extra) {
        changes::refuse(planner, Call::Storage, error);
    }
    if extra.status == "storage-optimization" {
        let message = "waiting until AWS has optimized the storage after its last change, which can take hours";
        changes::refuse(planner, Call::Storage, Error::waiting(Reason::CloudBusy, OPTIMIZATION, message));
    }
    let planned = want.allocated_storage.filter(|_| changes::is_planned(planner, SIZE));
    let sizes = extra.grows_from.and(have.allocated_storage).into_iter().chain(planned).join(" ");
    if !sizes.is_empty() {
        planner.plan.notes.insert(REQUESTED.into(), sizes);
    }
}
