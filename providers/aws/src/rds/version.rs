//! Engine versions. A declared version is a prefix, and a newer minor version satisfies it too.

use itertools::Itertools;
use windlass_crds::aws::rds::Database;

use super::model::{Call, Extra, Rds};
use super::{changes, client};
use crate::resource::prelude::*;

pub const FIELD: &str = "engineVersion";
/// The major versions of these engines have two parts, as in 8.0.
const TWO_PARTS: [&str; 5] = ["aurora-mysql", "db2", "mariadb", "mysql", "sqlserver"];

#[derive(Debug, PartialEq)]
pub enum Move {
    /// To the running or the pending version. Going back to the running one cancels an upgrade.
    Keep(String),
    Minor,
    Major,
    Down,
}

/// Such as `[8, 0, 3, 5, 2]` for `8.0.mysql_aurora.3.05.2`.
fn numbers(version: &str) -> Vec<u64> {
    version.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
}

fn has_two_parts(engine: &str) -> bool {
    TWO_PARTS.iter().any(|start| engine.starts_with(start))
}

fn major(engine: &str, version: &str) -> Vec<u64> {
    numbers(version).into_iter().take(if has_two_parts(engine) { 2 } else { 1 }).collect()
}

pub fn matches(prefix: &str, version: &str) -> bool {
    prefix == version || (!numbers(prefix).is_empty() && numbers(version).starts_with(&numbers(prefix)))
}

/// The family of the parameter groups for this version, such as `postgres17` or `sqlserver-se-16.0`.
pub fn family(engine: &str, version: &str) -> String {
    let has_editions = ["db2", "oracle", "sqlserver"].iter().any(|start| engine.starts_with(start));
    format!("{engine}{}{}", if has_editions { "-" } else { "" }, major(engine, version).iter().join("."))
}

pub fn check(spec: &Database) -> Result<()> {
    match &spec.engine_version {
        Some(version) if has_two_parts(&spec.engine) && numbers(version).len() < 2 => {
            let problem = format!("a major version of {} has two parts. Declare both, as in {version}.0", spec.engine);
            Err(Error::invalid(FIELD, problem))
        }
        _ => Ok(()),
    }
}

/// `upcoming` is the pending version, or else the running one.
pub fn next_move(engine: &str, declared: &str, running: &str, upcoming: &str) -> Move {
    let order = major(engine, declared).cmp(&major(engine, running));
    match order {
        _ if matches(declared, upcoming) => Move::Keep(upcoming.into()),
        _ if matches(declared, running) || (order.is_eq() && numbers(running) > numbers(declared)) => {
            Move::Keep(running.into())
        }
        std::cmp::Ordering::Less => Move::Down,
        std::cmp::Ordering::Equal => Move::Minor,
        std::cmp::Ordering::Greater => Move::Major,
    }
}

fn running<'a>(have: &'a Database, extra: &'a Extra) -> &'a str {
    extra.running_version.as_ref().or(have.engine_version.as_ref()).map_or("", String::as_str)
}

/// `None` if no version is declared.
pub fn move_of(want: &Database, have: &Database, extra: &Extra) -> Option<Move> {
    let upcoming = have.engine_version.as_deref().unwrap_or_default();
    Some(next_move(&have.engine, want.engine_version.as_ref()?, running(have, extra), upcoming))
}

/// The version that the database is going to run, leaving out a move that will be refused.
pub fn goal(want: &Database, have: &Database, extra: &Extra) -> Option<String> {
    match move_of(want, have, extra) {
        Some(Move::Keep(version)) => Some(version),
        Some(Move::Minor) => want.engine_version.clone(),
        Some(Move::Major) if want.allow_major_version_upgrade == Some(true) => want.engine_version.clone(),
        _ => have.engine_version.clone(),
    }
}

/// Whether another major version is planned or pending. Groups then change only together with the version.
pub fn changes_family(want: &Database, have: &Database, extra: &Extra) -> bool {
    goal(want, have, extra).is_some_and(|goal| major(&have.engine, &goal) != major(&have.engine, running(have, extra)))
}

/// Whether AWS has accepted a major upgrade that is still wanted. It may show the old groups until then.
pub fn awaits_major(want: &Database, have: &Database, extra: &Extra) -> bool {
    changes_family(want, have, extra) && goal(want, have, extra) == have.engine_version
}

/// Given only a major version, RDS takes its default minor one, to which a recent version cannot be upgraded.
pub async fn read_target(aws: &Caller<'_>, want: &Database, have: &Database, extra: &Extra) -> Answer<Option<String>> {
    let is_due = matches!(move_of(want, have, extra), Some(Move::Minor | Move::Major));
    let Some(goal) = goal(want, have, extra).filter(|goal| is_due && Some(goal) == want.engine_version.as_ref()) else {
        return Ok(None);
    };
    let request = client(aws).describe_db_engine_versions().engine(&have.engine).engine_version(running(have, extra));
    let request = request.include_all(true);
    let versions = pages!(aws, "rds:DescribeDBEngineVersions", request, set_marker <- marker, db_engine_versions)?;
    let targets = versions.iter().flat_map(|it| it.valid_upgrade_target()).filter_map(|it| it.engine_version());
    Ok(best_target(&goal, targets))
}

/// A variant such as `16.4-limitless` is taken only if it is declared.
pub fn best_target<'a>(declared: &str, targets: impl Iterator<Item = &'a str>) -> Option<String> {
    let fitting = targets.filter(|target| matches(declared, target));
    fitting.max_by_key(|target| (*target == declared, !target.contains('-'), numbers(target))).map(Into::into)
}

pub fn complete(want: &mut Database, have: &Database, extra: &Extra) {
    if awaits_major(want, have, extra) {
        want.parameter_group_name = None;
    }
    match move_of(want, have, extra) {
        Some(Move::Keep(version)) => want.engine_version = Some(version),
        Some(_) if extra.upgrade_target.is_some() => want.engine_version = extra.upgrade_target.clone(),
        _ => {}
    }
}

/// A group that a major upgrade has to replace.
pub struct FamilyGroup {
    pub field: &'static str,
    pub present: Option<String>,
    pub wanted: Option<String>,
}

impl FamilyGroup {
    /// RDS replaces a default group by itself. It refuses to keep any other.
    fn is_left_behind(&self) -> bool {
        let is_default = self.present.as_ref().is_none_or(|name| name.starts_with("default."));
        self.wanted.as_ref().map_or(!is_default, |wanted| Some(wanted) == self.present.as_ref())
    }
}

pub fn refine<R: Rds>(planner: &mut Planner<R>, groups: &[FamilyGroup]) {
    let state = planner.state.clone();
    let (want, have) = (R::database(&state.want), R::database(&state.have));
    let (running, declared) = (running(have, &state.extra), want.engine_version.as_deref().unwrap_or_default());
    let error = match (move_of(want, have, &state.extra), groups.iter().find(|group| group.is_left_behind())) {
        (Some(Move::Down), _) => {
            Error::invalid(FIELD, format!("the database runs {running}, and is never downgraded. Declare that version"))
        }
        (Some(Move::Major), _) if want.allow_major_version_upgrade != Some(true) => Error::invalid(
            FIELD,
            format!(
                "going from {running} to {declared} is a major upgrade, which cannot be undone. \
                 Set allowMajorVersionUpgrade: true, or restore the version"
            ),
        ),
        (Some(Move::Major), Some(FamilyGroup { field, present, .. })) => Error::invalid(
            field,
            format!(
                "the group {} cannot be used with version {declared}. Name one of the family {}, or declare the parameters",
                present.as_deref().unwrap_or_default(),
                family(&have.engine, declared)
            ),
        ),
        (Some(Move::Major), None) => {
            let moved = groups.iter().filter(|group| group.wanted.is_some());
            let moved = moved.flat_map(|group| diff::between(group.field, &group.present, &group.wanted));
            if let Some(change) = changes::find(planner, Call::Version) {
                change.differences = change.differences.iter().cloned().chain(moved).unique().collect();
                change.harm = Some("a major upgrade cannot be undone");
            }
            return;
        }
        _ => return,
    };
    changes::refuse(planner, Call::Version, error);
}
