<?xml version="1.0" encoding="UTF-8"?>
<!-- There are no key or mouse bindings, whose grabs could delay or consume simulated input. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard/>
  <mouse/>
  <applications>
    <!-- GIMP opens this window for a script's call. It must not take the focus from a dialog. -->
    <application role="progress">
      <focus>no</focus>
      <layer>below</layer>
    </application>
  </applications>
</openbox_config>
