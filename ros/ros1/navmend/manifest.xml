<package>
  <description>Keeps a mobile robot's navigation data whole.</description>
</package>
