<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/teasel/Teasel/ui">
    <file>tsl-activity.ui</file>
    <file>tsl-choice-list.ui</file>
    <file>tsl-data-panel.ui</file>
    <file>tsl-gallery.ui</file>
    <file>tsl-listen-button.ui</file>
    <file>tsl-picture-area.ui</file>
    <file>tsl-plot-pane.ui</file>
    <file>tsl-review-page.ui</file>
    <file>tsl-run-bar.ui</file>
    <file>tsl-separate-page.ui</file>
    <file>tsl-setting-row.ui</file>
    <file>tsl-sidebar.ui</file>
    <file>tsl-source-card.ui</file>
    <file>tsl-value-control.ui</file>
    <file>tsl-window.ui</file>
  </gresource>
</gresources>
