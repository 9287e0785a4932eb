active: true
level: 1.3
links: []
normative: true
text: |
  The display shall show the temperature of each of the three heating zones, the time that is left, and the name of the “firing curve” in use.
