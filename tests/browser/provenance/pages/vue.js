Vue.createApp({
  data: () => ({ count: 0 }),
  template: `<main><div id="add" @click="count++">Add</div><p id="count" :style="{ top: count + 'px' }">Count {{ count }}</p></main>`,
}).mount("#app");
