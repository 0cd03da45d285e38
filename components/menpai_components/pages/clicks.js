// A double click acts once. Its second half would undo another edit, or press whatever the first
// half had moved under the pointer.

export function ignoreSecondClicks() {
  // The first half may have gone to the page that was here before, with another call.
  let pressed = document.documentElement;
  const guard = (event) => {
    const control = event.target.closest?.("button, [role=option]");
    if (event.type === "mousedown" && event.detail === 1) pressed = control;
    const isMeant = event.type === "dblclick" && control === pressed;
    if (event.detail < 2 || !pressed || isMeant) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click", "dblclick"]) addEventListener(type, guard, true);
}
