active: true
level: 1.6
links: []
normative: true
text: |
  The lid shall lock no sooner than 2 s.
