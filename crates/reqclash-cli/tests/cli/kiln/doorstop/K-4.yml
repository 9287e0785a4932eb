active: true
level: 1.4
links: []
normative: true
text: |
  The shell temperature shall be ≤ 60 °C.
