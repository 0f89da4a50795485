use doorsign_testkit::{Reply, Server};

use crate::run::{Folder, run};

#[test]
fn a_file_with_headers() {
    let folder = Folder::with(&[(
        "p.html",
        "<meta name=robots content=noai><link rel=canonical href=c><a href=a></a><a href=b rel=ugc>",
    )]);
    let run = folder.run("page p.html --url https://a.test/d/ --header 'X-Robots-Tag: funnelback: noindex' -a x -a Funnelback -f json").exits(1);
    assert_eq!(
        run.fields("index follow canonical links")[0],
        r#"true true https://a.test/d/c ["https://a.test/d/a"]"#
    );
    assert_eq!(run.rows()[0]["usage"]["ai_training"], "no");
    run.prints("Funnelback is known to ignore X-Robots-Tag");
    folder.run("page - < p.html").exits(0);
}

#[test]
fn a_url_passes_the_gate_and_adds_the_sites_other_signs() {
    let server = Server::start(|seen| match &*seen.path {
        "/robots.txt" => {
            Reply::ok("User-agent: *\nDisallow: /private\nNoindex: /a\nContent-Signal: search=yes")
        }
        "/.well-known/tdmrep.json" => Reply::ok(r#"[{"location": "/", "tdm-reservation": 1}]"#),
        _ => Reply::html("<title>A</title>")
            .header("X-Robots-Tag", "other: none")
            .header("X-Robots-Tag", "noarchive"),
    });
    let page = run(&format!("page {} -f json", server.url("/a")))
        .exits(1)
        .prints("robots.txt line 3");
    assert_eq!(page.fields("index follow archive"), ["false true false"]);
    assert!(
        page.rows()[0]["usage"]["search"] == "yes"
            && page.rows()[0]["usage"]["ai_training"] == "no"
    );
    assert_eq!(
        run(&format!("page {} -f json", server.url("/private")))
            .exits(1)
            .fields("fetched allowed index"),
        ["false false false"]
    );
    assert!(!server.paths().contains(&"/private".to_owned()));
    run(&format!("check {}", server.url("/a")))
        .exits(0)
        .prints("search: yes (robots.txt line 4");
}
