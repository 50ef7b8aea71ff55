use windlass_crds::aws::iam::oidc_provider::{Facts, Object, Parameters};

use super::to_tags;
use crate::resource::field::{any_case, itself};
use crate::resource::prelude::*;

pub struct OidcProvider;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    ClientId,
    Thumbprints,
}

impl Resource for OidcProvider {
    type Api = Object;
    type Call = Call;
    type Extra = ();

    const NAME: NameRule = NameRule::Derived(None);
    const FIELDS: &[Field<Call>] = &[
        Field::members("clientIds", Call::ClientId, itself).or("[]"),
        Field::value("thumbprints", Call::Thumbprints).by(any_case),
        Field::steering("url"),
    ];

    fn name(spec: &Parameters, _: &str) -> String {
        spec.url.trim_start_matches("https://").into()
    }

    async fn read(aws: &Caller<'_>, _: &Parameters) -> Answer<Reading<Self>> {
        let request = aws.iam().get_open_id_connect_provider().open_id_connect_provider_arn(arn(aws));
        let Some(provider) = call!(aws, "iam:GetOpenIDConnectProvider", request).none_on(&super::NOT_FOUND)? else {
            return Ok(Reading::absent());
        };
        let (id, tags) =
            (provider.create_date.and_then(|time| time.to_millis().ok()).unwrap_or(0), super::tags_of(provider.tags()));
        let have = Parameters {
            client_ids: provider.client_id_list,
            thumbprints: provider.thumbprint_list,
            ..Default::default()
        };
        Ok(Live::new(id.to_string(), tags, have, Facts { arn: Some(arn(aws)) }).with(()))
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let request =
            aws.iam().create_open_id_connect_provider().url(&want.url).set_client_id_list(want.client_ids.clone());
        done(call!(
            aws,
            "iam:CreateOpenIDConnectProvider",
            request.set_thumbprint_list(want.thumbprints.clone()).set_tags(to_tags(tags)?)
        ))
    }

    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        match (edit.call, edit.verb) {
            (Call::Thumbprints, _) => {
                let request =
                    aws.iam().update_open_id_connect_provider_thumbprint().open_id_connect_provider_arn(arn(aws));
                done(call!(
                    aws,
                    "iam:UpdateOpenIDConnectProviderThumbprint",
                    request.set_thumbprint_list(state.want.thumbprints.clone())
                ))
            }
            (Call::ClientId, Verb::Remove) => {
                let request =
                    aws.iam().remove_client_id_from_open_id_connect_provider().open_id_connect_provider_arn(arn(aws));
                done(call!(
                    aws,
                    "iam:RemoveClientIDFromOpenIDConnectProvider",
                    request.client_id(edit.item::<String>()?)
                ))
            }
            (Call::ClientId, _) => {
                let request =
                    aws.iam().add_client_id_to_open_id_connect_provider().open_id_connect_provider_arn(arn(aws));
                done(call!(aws, "iam:AddClientIDToOpenIDConnectProvider", request.client_id(edit.item::<String>()?)))
            }
        }
    }

    async fn tag(aws: &Caller<'_>, _: &State<Self>, tags: &Tags) -> Answer<()> {
        let request = aws.iam().tag_open_id_connect_provider().open_id_connect_provider_arn(arn(aws));
        call!(aws, "iam:TagOpenIDConnectProvider", request.set_tags(to_tags(tags)?)).map(drop)
    }

    async fn untag(aws: &Caller<'_>, _: &State<Self>, keys: &[String]) -> Answer<()> {
        let request = aws.iam().untag_open_id_connect_provider().open_id_connect_provider_arn(arn(aws));
        call!(aws, "iam:UntagOpenIDConnectProvider", request.set_tag_keys(Some(keys.to_vec()))).map(drop)
    }

    async fn delete(aws: &Caller<'_>, _: &State<Self>) -> Answer<()> {
        let request = aws.iam().delete_open_id_connect_provider().open_id_connect_provider_arn(arn(aws));
        call!(aws, "iam:DeleteOpenIDConnectProvider", request).map(drop)
    }
}

fn arn(aws: &Caller<'_>) -> String {
    super::arn(aws.context, "oidc-provider/")
}
