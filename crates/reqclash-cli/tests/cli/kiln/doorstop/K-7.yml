active: true
level: 1.7
links: []
normative: true
text: |
  The fan shall not run while the kiln cools.
