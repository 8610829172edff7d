// Time for an animation, in milliseconds. It stands still while that is paused or out of sight.

export class Clock {
  #isPaused = false;
  #isOnScreen = true;
  #isRunning = false;
  #now = 0;
  #lastRead = 0;
  #changes = new EventTarget();

  constructor(box) {
    const observer = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1).isIntersecting;
      this.#startOrStop();
    });
    observer.observe(box);
    document.addEventListener("visibilitychange", () => this.#startOrStop());
  }

  get isPaused() {
    return this.#isPaused;
  }

  set isPaused(isPaused) {
    this.#isPaused = isPaused;
    this.#startOrStop();
  }

  now() {
    const read = performance.now();
    if (this.#isRunning) this.#now += read - this.#lastRead;
    this.#lastRead = read;
    return this.#now;
  }

  /** Wait until the clock is running, and shows this time or a later one. */
  async until(signal, time) {
    while (!this.#isRunning || this.now() < time) {
      await new Promise((wake) => {
        if (this.#isRunning) setTimeout(wake, time - this.now());
        else this.#changes.addEventListener("change", wake, { once: true });
      });
      signal.throwIfAborted();
    }
  }

  #startOrStop() {
    this.now();
    this.#isRunning = this.#isOnScreen && !this.#isPaused && !document.hidden;
    this.#changes.dispatchEvent(new Event("change"));
  }
}
