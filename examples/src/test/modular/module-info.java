/** An application that {@code ModulePathTest} compiles and runs. */
module app {
  requires dev.sluice;

  opens app to
      dev.sluice;
}
