// Restores the search box, and offers the reader's last few searches of this publication.
(function () {
  const { publication, search } = window.archiveState;
  const key = `searches:${publication}`;
  const earlier = JSON.parse(sessionStorage.getItem(key) || "[]");
  const searches = [...new Set([search, ...earlier])].filter(Boolean).slice(0, 5);
  sessionStorage.setItem(key, JSON.stringify(searches));

  document.getElementById("search").value = search;
  for (const words of searches) {
    document.getElementById("searches").append(new Option(words));
  }
})();
