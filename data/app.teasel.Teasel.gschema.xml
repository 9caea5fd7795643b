<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="app.teasel.Teasel" path="/app/teasel/Teasel/">
    <key name="default-width" type="i">
      <default>1280</default>
      <summary>The width of the window</summary>
    </key>
    <key name="default-height" type="i">
      <default>720</default>
      <summary>The height of the window</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="figure" type="s">
      <default>''</default>
      <summary>The format, size and looks of the last figure</summary>
    </key>
    <key name="recent-files" type="aaay">
      <default>[]</default>
      <summary>What was last opened or saved</summary>
      <description>Newest first. Each entry lists the paths of files that were opened together.</description>
    </key>
  </schema>
</schemalist>
