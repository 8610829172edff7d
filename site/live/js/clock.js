// Time for an animation. It stands still while that is paused, or out of sight.

const LONGEST_FRAME_MILLISECONDS = 100; // a longer gap means that the tab was hidden

export class Clock {
  #isPaused = false;
  #isInSight = true;
  #changes = new EventTarget();

  constructor(box) {
    const observer = new IntersectionObserver((entries) => {
      this.#isInSight = entries.at(-1).isIntersecting;
      this.#changes.dispatchEvent(new Event("change"));
    });
    observer.observe(box);
  }

  get isPaused() {
    return this.#isPaused;
  }

  set isPaused(isPaused) {
    this.#isPaused = isPaused;
    this.#changes.dispatchEvent(new Event("change"));
  }

  /** Wait for at least so long, and return how long it was. */
  async wait(signal, milliseconds) {
    let passed = 0;
    while (passed < milliseconds) {
      await this.#untilRunning();
      const before = performance.now();
      await new Promise(requestAnimationFrame);
      signal.throwIfAborted();
      passed += Math.min(performance.now() - before, LONGEST_FRAME_MILLISECONDS);
    }
    return passed;
  }

  async #untilRunning() {
    while (this.#isPaused || !this.#isInSight) {
      await new Promise((wake) => this.#changes.addEventListener("change", wake, { once: true }));
    }
  }
}
