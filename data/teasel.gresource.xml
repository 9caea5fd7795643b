<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/teasel/Teasel">
    <file>style.css</file>
    <file alias="icons/scalable/apps/app.teasel.Teasel.svg">icons/app.teasel.Teasel.svg</file>
  </gresource>
</gresources>
