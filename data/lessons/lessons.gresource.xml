<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/teasel/Teasel/lessons">
    <file>01-mixing.lesson</file>
    <file>02-gaussians.lesson</file>
    <file>03-posterior.lesson</file>
    <file>04-labels.lesson</file>
    <file>05-non-stationary.lesson</file>
    <file>06-alpha.lesson</file>
    <file>07-estimators.lesson</file>
    <file>08-optima.lesson</file>
    <file>09-textbook.lesson</file>
    <file>10-more-sources.lesson</file>
    <file>11-echoes.lesson</file>
    <file>12-unmixing.lesson</file>
  </gresource>
</gresources>
