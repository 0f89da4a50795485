- id: doorsign-lint
  name: doorsign lint
  description: Finds what a robots.txt or a sitemap gets wrong. Needs doorsign on the PATH.
  entry: doorsign lint
  language: system
  files: (^|/)(robots\.txt|sitemap[^/]*\.xml(\.gz)?)$
