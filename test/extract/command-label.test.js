import { expect, test } from 'vitest';
import { readHtml } from '../../src/extract/html.js';
import { COMMAND } from '../../src/rules/phrases.js';

const commandsIn = (markup) => readHtml(Buffer.from(markup), 0).labels.map((label) => (label & COMMAND) !== 0);
const labels = (text) => text.trim().split(/\s*[|\n]\s*/);

test.each(
  labels(`Add to basket | ADD TO CART » | Add to my wish list | Report abuse | Report this post | Log out | Delete | [Remove]
    Mark as read | <b>Add</b> to&nbsp;cart | <img src=c.gif alt="A trolley"> Add to cart | In den Warenkorb | Beitrag melden
    Zur Wunschliste hinzuf&uuml;gen | Löschen | Ajouter au panier | Signaler un abus | Añadir a la cesta | Aggiungi ai preferiti
    Toevoegen aan winkelwagen | Dodaj do koszyka | Добавить в корзину | <img src=b.gif alt=Delete> | <i title="Add to cart"></i>`),
)('%s is a command', (label) => expect(commandsIn(`<a href=a>${label}</a>`)).toEqual([true]));

test.each(
  labels(`Report | Annual report | Product update | Remove rust | How to delete a post | Basket | View basket | Read more | Lock
    Subscribe | Next | <code>remove</code> | Log in | To the top | <img src=b.gif alt=Delete> Apple pie | <img src=b.gif>`),
)('%s is none', (label) => expect(commandsIn(`<a href=a>${label}</a>`)).toEqual([false]));

test('a caption counts for its own link alone', () => {
  const markup = `<a href=a title=Delete>×</a><a href=b><img src=i.gif></a><img alt=Delete>
    <a href=c><img src=i.gif alt=Delete></a><a href=d title=Delete>Apple pie</a><area href=e alt="Log out">`;
  expect(commandsIn(markup)).toEqual([true, false, true, false, true]);
});

test("a manual's page about a verb is no command", () =>
  expect(commandsIn('<a href=sql-delete.html>DELETE</a><a href=x-7.html>Delete</a>')).toEqual([false, true]));
