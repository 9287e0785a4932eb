active: true
level: 1.1
links: []
normative: true
text: |
  The lid shall lock within 500 ms.
