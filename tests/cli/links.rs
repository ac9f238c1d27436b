//! Follows the links of the manual and of the generated reference.

use std::fs;
use std::path::Path;

use kindsmith_tests::{files_below, workspace};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).expect("a page");
        let (mut page, mut heading) = (Self::default(), String::new());
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. }) => page.links.push(dest_url.into()),
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(words) | Event::Code(words) => heading.push_str(&words),
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&heading),
                _ => {}
            }
        }
        page
    }

    /// As GitHub does, which numbers a heading that comes again.
    fn add_anchor(&mut self, heading: &str) {
        let is_kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
        let slug = heading
            .to_lowercase()
            .replace(|c| !is_kept(c), "")
            .replace(' ', "-");
        let mut names = [slug.clone()]
            .into_iter()
            .chain((1..).map(|n| format!("{slug}-{n}")));
        let free = names.find(|name| !self.anchors.contains(name));
        self.anchors.extend(free);
    }
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.to_owned()
    } else {
        page.with_file_name(file)
    };
    target.exists() && (anchor.is_empty() || Page::read(&target).anchors.contains(&anchor.into()))
}

#[test]
fn every_link_leads_somewhere() {
    let mut pages = vec![
        workspace().join("README.md"),
        workspace().join("fixtures/README.md"),
    ];
    pages.extend(
        ["docs", "generated/docs"]
            .iter()
            .flat_map(|it| files_below(&workspace().join(it))),
    );
    let links = pages.iter().flat_map(|page| {
        let local = Page::read(page)
            .links
            .into_iter()
            .filter(|link| !link.contains("://"));
        local.map(move |link| (page, link))
    });
    let (sound, broken): (Vec<_>, Vec<_>) =
        links.partition(|(page, link)| leads_somewhere(page, link));
    assert!(
        broken.is_empty() && sound.len() > pages.len(),
        "{broken:#?}"
    );
}
