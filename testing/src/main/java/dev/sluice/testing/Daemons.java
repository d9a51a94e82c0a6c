package dev.sluice.testing;

import java.io.IOException;

/** Background threads that move bytes until their stream is closed. */
final class Daemons {
  interface Task {
    void run() throws IOException, InterruptedException;
  }

  private Daemons() {}

  static Thread start(String name, Task task) {
    Runnable untilClosed =
        () -> {
          try {
            task.run();
          } catch (IOException | InterruptedException expected) {
            // This is how each of these threads is told to end.
          }
        };
    var thread = new Thread(untilClosed, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
