active: true
level: 1.2
links: []
normative: true
text: |
  The fan shall run while the kiln cools.
