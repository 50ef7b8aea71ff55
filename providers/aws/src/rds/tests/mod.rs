//! Plans for a database as RDS would describe it.

mod changes;
mod children;
mod data;
mod passwords;

use aws_sdk_rds::types::builders::{DbInstanceBuilder, PendingModifiedValuesBuilder};
use aws_sdk_rds::types::{self as sdk, PendingModifiedValues};
use windlass_contract::{Change, OWNER_TAG, Plan, Reason};
use windlass_crds::aws::rds::instance::Parameters;

use super::database::Modification;
use super::instance::{self, DbInstance};
use super::model::{Extra, Rds, Task};
use crate::inventory::imported::overlaid;
use crate::resource::prelude::*;
use crate::resource::{Action, Step, planner};
use crate::testing::{context, keys, remember, typed};

const OURS: &str = "here/Kind/web/shop";

fn owned_by(mark: &str) -> Tags {
    [(OWNER_TAG.into(), mark.into())].into()
}

struct Case {
    context: Context,
    /// `None` while the database is absent.
    reply: Option<DbInstanceBuilder>,
    /// Adds what the other calls of a read would find.
    surroundings: Box<dyn Fn(&mut Extra)>,
}

impl Case {
    fn new() -> Self {
        let reply = (sdk::DbInstance::builder().dbi_resource_id("db-1").db_instance_status("available"))
            .endpoint(sdk::Endpoint::builder().address("shop.example").port(5432).build())
            .set_tag_list(super::to_list(&owned_by(OURS)))
            .engine("postgres")
            .engine_version("16.4")
            .master_username("shop")
            .db_instance_class("db.small")
            .allocated_storage(100)
            .storage_type("gp3")
            .iops(3000)
            .storage_throughput(125)
            .backup_retention_period(30);
        Self { reply: Some(reply), ..Self::absent() }
    }

    fn absent() -> Self {
        Self { context: context("shop"), reply: None, surroundings: Box::new(|_| {}) }
    }

    fn with(self, change: impl FnOnce(DbInstanceBuilder) -> DbInstanceBuilder) -> Self {
        Self { reply: self.reply.map(change), ..self }
    }

    fn pending(self, values: impl FnOnce(PendingModifiedValuesBuilder) -> PendingModifiedValuesBuilder) -> Self {
        self.with(|it| it.pending_modified_values(values(PendingModifiedValues::builder()).build()))
    }

    fn around(self, surroundings: impl Fn(&mut Extra) + 'static) -> Self {
        Self { surroundings: Box::new(surroundings), ..self }
    }

    fn reading(&self) -> Reading<DbInstance> {
        let reply = self.reply.clone().map(DbInstanceBuilder::build);
        let (have, mut extra) =
            reply.as_ref().map(|it| instance::observe(&self.context, it).unwrap()).unwrap_or_default();
        (self.surroundings)(&mut extra);
        Reading { live: reply.map(|it| instance::live(&self.context, &it, have, &extra)), extra }
    }

    fn try_plan(&self, fields: Value) -> Result<Plan<Step<DbInstance>>> {
        let base = json!({"region": "eu-west-1", "engine": "postgres", "instanceClass": "db.small"});
        let mut spec: Parameters = typed(overlaid(base, &fields));
        DbInstance::prepare(&mut spec, &self.context)?;
        planner::plan(spec, &self.context, &self.reading())
    }

    fn plan(&self, fields: Value) -> Plan<Step<DbInstance>> {
        self.try_plan(fields).unwrap()
    }

    /// Keeps what the engine would once every change has been accepted.
    fn apply(&mut self, fields: Value) {
        let plan = self.plan(fields);
        remember(&mut self.context, &plan);
        self.context.memory.notes.extend(plan.changes.iter().flat_map(|change| change.notes.clone()));
    }

    fn is_settled(&self, fields: Value) -> bool {
        let plan = self.plan(fields);
        plan.changes.is_empty() && plan.refusals.is_empty()
    }

    /// The one refusal of a plan that changes nothing.
    fn refusal(&self, fields: Value) -> Error {
        let mut plan = self.plan(fields);
        assert_eq!((keys(&plan), plan.refusals.len()), (vec![], 1));
        plan.refusals.remove(0).error
    }

    fn error(&self, fields: Value) -> Error {
        self.try_plan(fields).err().unwrap()
    }

    /// The values of each modification, with `now` if it applies at once.
    fn requests(&self, fields: Value) -> Value {
        let request = |change: &Change<Step<DbInstance>>| {
            let (Action::Edit(edit), state) = (&change.step.action, &change.step.state) else { panic!("no edit") };
            let Modification { mut changed, is_immediate, .. } = Modification::new(&self.context, state, edit).unwrap();
            instance::add_companions(&mut changed, edit.call, &state.want, &state.have, &state.extra);
            let mut values = json!(changed);
            values["now"] = json!(is_immediate.then_some(true));
            values.as_object_mut().unwrap().retain(|key, value| key != "engine" && *value != "" && !value.is_null());
            values
        };
        self.plan(fields).changes.iter().map(request).collect()
    }
}

fn tasks<R: Rds>(plan: &Plan<Step<R>>) -> Vec<Task> {
    let task = |change: &Change<Step<R>>| match &change.step.action {
        Action::Edit(edit) => edit.item().ok(),
        _ => None,
    };
    plan.changes.iter().filter_map(task).collect()
}
