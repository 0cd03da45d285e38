// What the sidebar's own address asks for.

export const callId = decodeURIComponent(location.pathname.split("/").pop());
// A reviewer reads a call that is over, and an agent follows one that is going on.
export const isReview = new URLSearchParams(location.search).get("view") === "review";
