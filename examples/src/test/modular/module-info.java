/** An application that {@code ModulePathTest} runs from its source. */
module app {
  requires dev.sluice;

  opens app to
      dev.sluice;
}
