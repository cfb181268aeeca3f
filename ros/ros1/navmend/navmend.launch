<launch>
  <arg name="config" default="" doc="The config that navmend check saved"/>
  <arg name="scan" default="scan" doc="LaserScan, unless the config names the scanners"/>
  <arg name="fix" default="fix" doc="NavSatFix"/>
  <arg name="imu" default="imu" doc="Imu"/>
  <arg name="odom" default="odom" doc="Wheel odometry"/>
  <arg name="pose" default="pose" doc="The pose to forecast and watch"/>

  <node pkg="navmend" type="navmend-ros1" name="navmend" output="screen" respawn="true"
        respawn_delay="1" clear_params="true">
    <param name="config" type="str" value="$(arg config)"/>
    <remap from="scan" to="$(arg scan)"/>
    <remap from="fix" to="$(arg fix)"/>
    <remap from="imu" to="$(arg imu)"/>
    <remap from="odom" to="$(arg odom)"/>
    <remap from="pose" to="$(arg pose)"/>
  </node>
</launch>
