//! Properties that hold for every [`Resource`], on specs drawn from its own schema.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use windlass_contract::{Context, Effect, Goal, Plan, Reason, tags};
use windlass_crds::CustomResourceExt;

use super::field::Rule;
use super::planner::plan;
use super::{Action, Live, Reading, Resource, Spec, Step, Verb};
use crate::testing::{context, remember, seeded, typed};

fn schema<R: Resource>() -> (String, Value) {
    let crd = json!(R::Api::crd());
    let root = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"];
    (crd["spec"]["names"]["kind"].to_string(), root["spec"]["properties"]["forProvider"].clone())
}

fn leaves(schema: &Value, path: &str) -> Vec<String> {
    let Some(fields) = schema["properties"].as_object() else { return vec![path.into()] };
    fields.iter().flat_map(|(name, field)| leaves(field, format!("{path}.{name}").trim_start_matches('.'))).collect()
}

/// The pools are small, so that two draws often agree in part.
fn values(name: &str, schema: &Value) -> BoxedStrategy<Value> {
    let policy = |effect| json!(json!({"Statement": [{"Effect": effect}]}).to_string());
    let pool = match schema["type"].as_str().unwrap() {
        _ if schema["enum"].is_array() => {
            schema["enum"].as_array().unwrap().iter().filter(|each| !each.is_null()).cloned().collect()
        }
        "string" if schema["format"] == "cidr" || name == "destination" => {
            vec![json!("10.0.0.1/16"), json!("10.1.0.0/16")]
        }
        "string" if name.ends_with("olicy") || ["eventPattern", "input"].contains(&name) => {
            vec![policy("Allow"), policy("Deny")]
        }
        "string" if name == "version" => vec![json!("1.34"), json!("1.35")],
        "string" if name == "userData" => vec![json!("#!a"), json!("#!b")],
        "string" => vec![json!("a"), json!("b")],
        "number" => vec![json!(0.5), json!(2.0)],
        "integer" => vec![json!(1), json!(2)],
        "boolean" => vec![json!(true), json!(false)],
        "array" => {
            let fewest = usize::from(schema["minItems"].is_number());
            return prop::collection::vec(values(name, &schema["items"]), fewest..3).prop_map(Value::from).boxed();
        }
        _ if schema["properties"].is_object() => return objects(schema),
        _ => vec![json!({}), json!({name: "a"}), json!({name: "b", format!("{name}2"): "a"})],
    };
    select(pool).boxed()
}

fn objects(schema: &Value) -> BoxedStrategy<Value> {
    let fields = schema["properties"].as_object().unwrap().iter().map(|(name, field)| {
        let required = schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        let (name, value) = (name.clone(), values(name, field));
        let value = if required { value.prop_map(Some).boxed() } else { prop::option::of(value).boxed() };
        value.prop_map(move |value| Some((name.clone(), value?)))
    });
    fields.collect::<Vec<_>>().prop_map(|fields| fields.into_iter().flatten().collect()).boxed()
}

/// A cloud that holds a spec, and carries out a plan as the table describes it.
struct Model<R: Resource> {
    context: Context,
    have: Spec<R>,
    tags: tags::Tags,
}

impl<R: Resource> Model<R> {
    fn reading(&self) -> Reading<R> {
        Live::new("id", self.tags.clone(), self.have.clone(), Default::default()).with(Default::default())
    }

    fn plan(&self, spec: &Spec<R>) -> Plan<Step<R>> {
        plan(spec.clone(), &self.context, &self.reading()).unwrap()
    }

    fn carry_out(&mut self, plan: &Plan<Step<R>>) {
        let mut have = json!(self.have);
        for change in &plan.changes {
            let want = json!(change.step.state.want);
            let edit = match &change.step.action {
                Action::Retag(retag) => {
                    self.tags = retag.result.clone();
                    continue;
                }
                Action::Edit(edit) => edit,
                Action::Create(_) | Action::Delete => panic!("{} is no update", change.key),
            };
            for field in R::FIELDS {
                let value = match field.rule {
                    Rule::Value(_) if edit.fields.contains(&field.path) => field.of(&want),
                    Rule::Members { key, .. } if change.key.starts_with(&format!("{}/", field.path)) => {
                        let mut members: Vec<_> = field.of(&have).as_array().cloned().unwrap_or_default();
                        members.retain(|member| key(member) != key(&edit.item));
                        members.extend((edit.verb != Verb::Remove).then(|| edit.item.clone()));
                        members.into()
                    }
                    _ => continue,
                };
                *field.path.split('.').fold(&mut have, |value, step| &mut value[step]) = value;
            }
        }
        self.have = typed(have);
        remember(&mut self.context, plan);
        self.context.memory.notes.extend(plan.changes.iter().flat_map(|change| change.notes.clone()));
    }

    /// Returns the last plan, which holds no change.
    fn converge(&mut self, spec: &Spec<R>) -> Plan<Step<R>> {
        for _ in 0..3 {
            let plan = self.plan(spec);
            self.carry_out(&plan);
            if plan.changes.is_empty() {
                return plan;
            }
        }
        panic!("still planning {:?}", crate::testing::keys(&self.plan(spec)));
    }
}

/// Runs `check` with a resource in the cloud and two specs, all valid.
fn for_any<R: Resource>(check: impl Fn(Model<R>, [Spec<R>; 2])) {
    let (kind, schema) = schema::<R>();
    let prepared = |spec| {
        let mut spec: Spec<R> = typed(spec);
        R::prepare(&mut spec, &context("x")).ok().map(|()| spec)
    };
    let spec = || objects(&schema).prop_filter("invalid", |spec| prepared(spec.clone()).is_some());
    let outcome = TestRunner::new(seeded()).run(&(spec(), spec(), spec()), |(have, first, second)| {
        let mut model = Model { context: context("x"), have: prepared(have).unwrap(), tags: BTreeMap::new() };
        let reading = model.reading();
        R::complete(&mut model.have, &reading).unwrap();
        check(model, [first, second].map(|spec| prepared(spec).unwrap()));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{kind}: {failure}"));
}

#[test]
fn every_accepted_field_is_in_the_table_and_the_other_way_round() {
    fn check<R: Resource>() {
        let (kind, schema) = schema::<R>();
        let covers = |path: &str, leaf: &str| leaf == path || leaf.starts_with(&format!("{path}."));
        let leaves = leaves(&schema, "");
        for leaf in leaves.iter().filter(|leaf| !["region", "tags"].contains(&leaf.as_str())) {
            assert_eq!(R::FIELDS.iter().filter(|field| covers(field.path, leaf)).count(), 1, "{kind} {leaf}");
        }
        for field in R::FIELDS {
            assert!(leaves.iter().any(|leaf| covers(field.path, leaf)), "{kind} {}", field.path);
            field.default.map(|default| serde_json::from_str::<Value>(default).unwrap());
        }
    }
    each_resource!(check);
}

#[test]
fn exactly_the_kinds_that_hold_data_have_force_destroy() {
    for entry in crate::registry::KINDS.iter() {
        let crd = json!(entry.inventory.kind().crd());
        let spec = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
        let has_field = spec["properties"]["forProvider"]["properties"]["forceDestroy"].is_object();
        assert_eq!(entry.descriptor.holds_data, has_field, "{}", crd["metadata"]["name"]);
    }
}

#[test]
fn every_reference_leads_to_a_fact_that_its_kind_has() {
    use windlass_contract::Cloud;
    use windlass_crds::reference::{Gives, NAME};
    let kinds = crate::Aws::default().kinds();
    let crds: Vec<_> = kinds.iter().map(|each| json!(each.crd())).collect();
    let facts = |kind: &str| {
        let crd = crds.iter().find(|crd| crd["spec"]["names"]["kind"] == kind).unwrap();
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["atProvider"]
            .clone()
    };
    let sources: BTreeMap<_, _> =
        (kinds.iter().flat_map(|kind| kind.descriptor().references).flat_map(|reference| reference.sources))
            .flat_map(|source| match source.gives {
                Gives::Fact(fact) => vec![((source.kind, fact), ())],
                Gives::Facts(fields) => fields.iter().map(|(_, fact)| ((source.kind, *fact), ())).collect(),
            })
            .collect();
    // The tests of Cloud Control's references check the generated kinds.
    for (kind, fact) in sources.into_keys().filter(|(kind, fact)| *fact != NAME && !kind.contains('.')) {
        assert!(facts(kind)["properties"][fact].is_object(), "{kind} has no {fact}");
    }
}

#[test]
fn any_edit_converges_and_each_declared_field_is_then_held_or_refused() {
    fn check<R: Resource>() {
        for_any::<R>(|mut model, specs| {
            for mut spec in specs {
                let last = model.converge(&spec);
                R::complete(&mut spec, &model.reading()).unwrap();
                let refused = |path: &str| {
                    let mut differences = last.refusals.iter().flat_map(|refusal| &refusal.differences);
                    differences.any(|difference| difference.field.split('.').next() == path.split('.').next())
                };
                let (want, have) = (json!(spec), json!(model.have));
                for field in R::FIELDS.iter().filter(|field| !field.of(&want).is_null() && !refused(field.path)) {
                    let meaning = |spec| match field.rule {
                        Rule::Uncompared => Value::Null,
                        Rule::Members { key, .. } => {
                            let members = field.of(spec).as_array().cloned().unwrap_or_default();
                            members.into_iter().map(|member| (key(&member), (field.meaning)(member))).collect()
                        }
                        _ => (field.meaning)(field.of(spec)),
                    };
                    // A refusal of one field may hold back the others in its call.
                    let shares_a_refusal = matches!(field.rule, Rule::Value(_)) && !last.refusals.is_empty();
                    assert!(meaning(&have) == meaning(&want) || shares_a_refusal, "{}", field.path);
                }
            }
        });
    }
    each_resource!(check);
}

#[test]
fn a_field_that_was_never_declared_is_left_alone() {
    fn check<R: Resource>() {
        for_any::<R>(|mut model, [spec, _]| {
            let (want, before) = (json!(spec), json!(model.have));
            model.converge(&spec);
            for field in R::FIELDS.iter().filter(|field| !field.always && field.of(&want).is_null()) {
                assert_eq!(field.of(&json!(model.have)), field.of(&before), "{}", field.path);
            }
        });
    }
    each_resource!(check);
}

#[test]
fn the_claim_comes_first_and_an_edit_adds_before_it_removes() {
    fn check<R: Resource>() {
        for_any::<R>(|model, [spec, _]| {
            let changes = model.plan(&spec).changes;
            assert_eq!(changes[0].effect, Effect::Claim);
            let with = |verb| {
                changes
                    .iter()
                    .filter(move |change| matches!(&change.step.action, Action::Edit(edit) if edit.verb == verb))
            };
            for (removal, addition) in itertools::iproduct!(with(Verb::Remove), with(Verb::Add)) {
                let same_field = removal.key.split('/').next() == addition.key.split('/').next();
                assert_eq!(removal.needs.contains(&addition.key), same_field, "{} and {}", removal.key, addition.key);
            }
        });
    }
    each_resource!(check);
}

#[test]
fn a_deletion_only_deletes_and_waits_for_all_its_parts() {
    fn check<R: Resource>() {
        for_any::<R>(|mut model, [spec, _]| {
            model.context.goal = Goal::Gone;
            assert!(plan(spec.clone(), &model.context, &Reading::<R>::absent()).unwrap().changes.is_empty());
            let lists_subnets = !json!(spec)["subnetIds"].is_null();
            match plan(spec, &model.context, &model.reading()) {
                // A RouteTable waits for the subnets that somebody else has associated.
                Err(error) if error.is_from_users => assert!(!lists_subnets && error.message.contains("subnetIds")),
                Err(error) => assert_eq!(error.reason, Reason::DeletionProtected),
                Ok(plan) => {
                    let (last, parts) = plan.changes.split_last().unwrap();
                    assert!(matches!(last.step.action, Action::Delete));
                    assert!(parts.iter().all(|part| part.effect == Effect::Delete && last.needs.contains(&part.key)));
                }
            }
        });
    }
    each_resource!(check);
}
