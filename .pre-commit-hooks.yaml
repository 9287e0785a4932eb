# Each hook checks all the paths in its `args`, because an edited requirement may clash with one in a file that did not
# change.
- id: reqclash
  name: reqclash
  description: Finds conflicting requirements. Builds reqclash the first time, which needs Rust.
  entry: reqclash check --quiet
  language: python
  args: [.]
  pass_filenames: false
- id: reqclash-system
  name: reqclash
  description: Finds conflicting requirements, with the reqclash that is installed.
  entry: reqclash check --quiet
  language: system
  args: [.]
  pass_filenames: false
