active: true
level: 1.8
links: []
normative: true
text: |
  The shell temperature shall be at most 60 °C.
