//! The data for the `--html` page, in the shape that `html/logs.js` reads.

use doorsign_logs::{LogReport, Remark, RobotReport};
use serde_json::{Value, json};

pub fn data(report: &LogReport) -> Value {
    let robots: Vec<Value> = report.robots.iter().map(robot_data).collect();
    let remarks: Vec<String> = report.remarks.iter().map(Remark::to_string).collect();
    json!({
        "requests": report.requests,
        "robots": robots,
        "remarks": remarks,
        "has_rules": report.has_rules,
        "is_verified": report.is_verified,
        "start": report.time_scale.start,
        "step": report.time_scale.step,
    })
}

fn robot_data(robot: &RobotReport) -> Value {
    let mut data = json!(robot);
    data["timeline"] = json!(robot.timeline);
    // The page sorts by this column, so it needs a number even for a robot with no Crawl-delay.
    data["delay_breaches"] = json!(robot.delay_breaches.unwrap_or(0));
    data
}
