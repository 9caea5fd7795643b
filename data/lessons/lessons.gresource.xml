<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/teasel/Teasel/lessons">
    <file>1-mixing.lesson</file>
    <file>2-gaussians.lesson</file>
    <file>3-labels.lesson</file>
    <file>4-non-stationary.lesson</file>
    <file>5-alpha.lesson</file>
    <file>6-estimators.lesson</file>
    <file>7-textbook.lesson</file>
    <file>8-more-sources.lesson</file>
    <file>9-echoes.lesson</file>
  </gresource>
</gresources>
