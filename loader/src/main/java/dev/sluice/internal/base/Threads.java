package dev.sluice.internal.base;

/** Helper threads that can neither keep the JVM alive nor hang the load. */
public final class Threads {
  private Threads() {}

  public static Thread start(String name, Runnable task) {
    var thread = new Thread(task, "sluice-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Runs the task after each pause, until the thread is interrupted. */
  public static Thread repeat(String name, long pauseMillis, Runnable task) {
    return start(
        name,
        () -> {
          try {
            while (true) {
              Thread.sleep(pauseMillis);
              task.run();
            }
          } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
          }
        });
  }

  /** Waits a bounded time for the thread, even when this one is interrupted. */
  public static void join(Thread thread, long millis) {
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(millis);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
