active: true
level: 1.5
links: []
normative: true
text: |
  The controller shall store 1,000 firing curves.
