<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/warpline/Warpline">
    <file>style.css</file>
    <file alias="icons/scalable/apps/io.github.warpline.Warpline.svg">icons/io.github.warpline.Warpline.svg</file>
    <file>examples/config.json</file>
    <file>examples/data.py</file>
    <file>examples/train.py</file>
    <file>ui/wpl-banner.ui</file>
    <file>ui/wpl-details.ui</file>
    <file>ui/wpl-editor.ui</file>
    <file>ui/wpl-file-tree.ui</file>
    <file>ui/wpl-page.ui</file>
    <file>ui/wpl-recorder.ui</file>
    <file>ui/wpl-region-list.ui</file>
    <file>ui/wpl-trace-pane.ui</file>
    <file>ui/wpl-window.ui</file>
  </gresource>
</gresources>
