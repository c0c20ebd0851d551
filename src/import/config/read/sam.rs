//! SAM and CloudFormation templates.

use serde_json::{Value, json};

use super::jobs;
use super::lambda::{self, Function, MEGABYTES};
use super::sheet::{AS_IS, SECONDS, Sheet, at, is_off, members, shown};
use super::variables::Template;
use crate::import::config::ConfigFile;
use crate::knob::Problem;
use crate::platform::PlatformKind;

const PROVISIONED: &str = "ProvisionedConcurrencyConfig";

fn gateway(properties: &Value) -> Option<&'static str> {
    members(&properties["Events"]).find_map(|(_, event)| match event["Type"].as_str()? {
        "HttpApi" => Some("http"),
        "Api" => Some("rest"),
        _ => None,
    })
}

fn serves_web(properties: &Value) -> bool {
    gateway(properties).is_some() || properties.get("FunctionUrlConfig").is_some()
}

pub(super) fn read(root: &Value) -> Option<Result<ConfigFile, Problem>> {
    let resources = &root["Resources"];
    members(resources).find(|(_, resource)| shown(&resource["Type"]).starts_with("AWS::"))?;
    let is_function = |resource: &Value| {
        resource["Type"] == "AWS::Serverless::Function" || resource["Type"] == "AWS::Lambda::Function"
    };
    let functions: Vec<_> = members(resources).filter(|(_, resource)| is_function(resource)).collect();
    let mut sheet = Sheet::new("SAM or CloudFormation template", PlatformKind::Lambda);
    let Some((id, resource)) = lambda::choose(&functions, |it| serves_web(&it["Properties"]), &mut sheet) else {
        return Some(Err(Problem::new("", "this template has no Lambda function")));
    };
    // Plain CloudFormation has no globals, and puts provisioned concurrency on an alias or a version.
    let mut aliases = members(resources).map(|(_, resource)| &resource["Properties"]);
    let shared = match aliases.find(|it| it["FunctionName"]["Ref"] == **id && it.get(PROVISIONED).is_some()) {
        _ if resource["Type"] == "AWS::Serverless::Function" => root["Globals"]["Function"].clone(),
        alias => json!({PROVISIONED: alias.map(|alias| &alias[PROVISIONED])}),
    };
    let template = Template::new(root);
    let function = Function::new(&template, &shared, &resource["Properties"]);
    for (key, path, convert, default) in [
        ("MemorySize", "platform.memory", MEGABYTES, Some("128MiB")),
        ("Timeout", "platform.timeout", SECONDS, Some("3s")),
        ("Architectures.0", "platform.architecture", AS_IS, None),
        ("ReservedConcurrentExecutions", "platform.reserved_concurrency", AS_IS, None),
        ("ProvisionedConcurrencyConfig.ProvisionedConcurrentExecutions", "warm.resident", AS_IS, None),
    ] {
        function.read(&mut sheet, key, path, convert, default);
    }
    function.read_snap_start(&mut sheet, "SnapStart.ApplyOn", "Runtime");
    lambda::read_provisioned_hours(&mut sheet, &template, resources, id);
    let properties = &function.resolved;
    sheet.read("API Gateway", &json!(gateway(properties)), "platform.api_gateway", AS_IS);
    let schedule = |(name, event): (&String, &Value)| {
        let key = match event["Type"].as_str()? {
            "Schedule" => "Schedule",
            "ScheduleV2" => "ScheduleExpression",
            _ => return None,
        };
        let (event, about) = (&event["Properties"], format!("{name} {event}"));
        let entry =
            lambda::schedule(format!("Events.{name}"), at(event, key), &event["Input"], &about, serves_web(properties));
        let zone = shown(&event["ScheduleExpressionTimezone"]);
        (!is_off(&event["Enabled"]) && !is_off(&event["State"])).then_some(jobs::Entry { zone, ..entry })
    };
    jobs::read(members(&properties["Events"]).filter_map(schedule), &mut sheet);
    Some(Ok(sheet.file))
}
