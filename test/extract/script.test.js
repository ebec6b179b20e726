import fc from 'fast-check';
import { expect, test } from 'vitest';
import { looksLikeAddress, navigatesByValue, scriptLinks } from '../../src/extract/script.js';

// Each line is a script, then "=>" and the links that it leads to.
const NAVIGATION = String.raw`
location.href='/a.htm' => /a.htm
window.location = "about"; return false => about
top.frames['main'].location = 'a.php?x=1' => a.php?x=1
parent.main.location.href = "a/" + "b.htm" => a/b.htm
location = "/a" => /a
location.replace("a.asp"); document.location.assign('b') => a.asp b
javascript:window.open('b.htm','w','width=1') => b.htm
javascript:void(window.open('b.php')) => b.php
javascript:window.open(%27b.htm%27,%20%27w%27) => b.htm
location.href = old ? "a.htm" : "b.htm" => a.htm b.htm
if (x == 1) location.href = "a.htm"; else location.href = "b.htm" => a.htm b.htm
if (x) { location.href = "a.htm" } => a.htm
switch (x) { case 1: location.href = "a.htm"; break } => a.htm
var next = "a.php"; window.location = next => a.php
setTimeout("location.href='a.htm'", 500) => a.htm
setTimeout(function () { location.href = 'a.htm' }, 500) => a.htm
$("#b").click(() => location.href = '/a') => /a
$("#b").click(() => window.open('/a')) => /a
document.write('<a href="/d.htm">d</a>') => /d.htm
document.write("<A HREF=\"a.php?x=1&amp;y=2\">a<\/A><frame src=b.htm>") => a.php?x=1&y=2 b.htm
document.write('<a hr' + 'ef="a.htm" class="' + c + '">') => a.htm
document.write('<a class="' + c + '" href="a.htm">') => a.htm
el.innerHTML += '\x3ca href=\'a\'>' + title => a
document.write('<td onclick="location=\'a.htm\'">') => a.htm
MM_goToURL('parent','a.php');return document.MM_returnValue => a.php
MM_openBrWindow('a.asp?id=1','','width=400') => a.asp?id=1
mm_menu_1.addMenuItem("Home","location='a.htm'") => a.htm
addItem("Prices", "/e.htm"); addItem("Old", "/old/") => /e.htm /old/
popUp('photo.php?id=3') => photo.php?id=3
zeige('a.htm') => a.htm
function z(u) { window.open(u) } z('a.php') => a.php
var M = [["Home","index.html"],["News","news.php",null]] => index.html news.php
Menu1 = new Array("Shop","/shop/","",0) => /shop/
links[0] = "a.php"; links[1] = "b.htm" => a.php b.htm
d.add(1, 0, 'Node', 'a.php') => a.php
x = [{ text: "A", url: "/a" }, { "href": "b.html" }] => /a b.html
aI("text=Home;url=a.php;status=Back;") => a.php
var items = ["Home|a.htm", "News|b.htm|_top"] => a.htm b.htm
openImageWindow('a.htm'); serviceMenu = [["Tracking", "order-tracking.htm"]] => a.htm order-tracking.htm
showPage('a.php?id=4'); loadPage('b.htm') => a.php?id=4 b.htm
document.write('<option value="a.htm">A<option value="/b">B') => a.htm
x = a / b; location.href = 'a.htm'; y = c / d => a.htm
x = /["']/; location.href = 'a.htm' => a.htm
`;

const NO_NAVIGATION = `
c.toDataURL("image/png"); x = a/b/c; y = "text/html"
// location.href = "a.htm"
/* window.open("a.htm") */
x = /location.href="a.htm"/
z = "/item.php?id=" + id
location.href = "/item.php?id=" + id
location.href = "/item/" + id + "/view.htm"
location.href = base + "a.htm"
location.href = base + (x ? "a.htm" : "b.htm")
location.href = (x ? "/a/" : "/b/") + id
location.href = "/a/".concat(id)
location.href += "a.htm"
var link = "/a.php"; link += "?id=" + id; location.href = link
var link = "/a.php"; location.href = link + "?id=" + id
document.write('<a href="/item.php?id=' + id + '">')
document.write('<a href=/item/' + id + '>')
document.write('<a href="{{url}}"><img src="a.php"><link href="b.php"><form action="c.php">')
document.write('<a rel="nofollow" href="a.htm"><a data-method="delete" href="/a/1">')
$.post("/api/remove.php"); $.get("a.htm"); $("#a").load("b.html"); fetch("/c.html")
$.ajax({ url: "/a.html", title: "A" })
xhr.open("GET", "/a.html"); r.open(method, "/b.php")
navigator.sendBeacon("/a.php")
document.forms[0].action = "a.php"; new Image().src = "b.php"; f.setAttribute("action", "c.html")
var page = "a.php"; $.post(page)
function go() { $.post(page) } var page = "a.php"
var menu = { url: "a.php", title: "A" }; fetch(menu.url)
function addItem(u) { r.open("GET", u); r.send() } addItem("a.php")
function addItem(u) { call(u) } function call(u) { fetch(u) } addItem("a.php")
doIt("/a.php"); window.foo("/b.php"); navigator.foo("/c.php")
likeItem("/a.php"); loadItems("/b.php"); getPage("c.php"); loadMenu("d.php"); addItem("e.php?id=1")
var shop = { name: "Shop", url: "/a.php" }
var config = { url: "/a.php" }
require("./menu/a.html"); import("/b.html"); import c from "./c.html"
x = { templateUrl: "a.html" }
_gaq.push(['_trackPageview', '/a.html']); ga('send', 'pageview', '/b.html')
if (location.href.indexOf("a.htm") > 0 || location.pathname == "/b.htm") x()
switch (page) { case "a.htm": x() }
if (confirm("Sure?")) location.href = "a.php?id=3"
user.location = "Berlin"; location = "Paris"
location.href = "#top"; location.href = "mailto:a@h.test"; window.open("", "w"); window.open("about:blank")
window.open("a.jpg"); addItem("Logo", "/logo.gif"); addItem("/menu.js")
location.href = "a.htm
`;

const lines = (table) => table.trim().split('\n');

test.each(lines(NAVIGATION))('follows %s', (line) => {
  const cut = line.lastIndexOf(' => ');
  expect(scriptLinks(line.slice(0, cut))).toEqual(line.slice(cut + 4).split(' '));
});

test.each(lines(NO_NAVIGATION))('finds nothing in %s', (code) => {
  expect(scriptLinks(code)).toEqual([]);
});

test('reads a script hidden in a comment, without semicolons', () => {
  expect(scriptLinks('<!-- don\'t show\nlocation.href = "a.htm"\nx = "b"\n//-->')).toEqual(['a.htm']);
});

test('takes a template string only when it is complete', () => {
  expect(scriptLinks(`location.href = \`/a\`; location.href = \`/b/\${id}\``)).toEqual(['/a']);
});

test('survives any text and any depth', () => {
  const pieces = [...'()[]{}"\'`/\\+=,;:.<\n', 'location.href', 'a.htm', '${', 'function', '=>', '\\u{fffff}'];
  const code = fc.array(fc.constantFrom(...pieces), { maxLength: 60 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(code, (text) => scriptLinks(text).every((link) => !link.includes('\0'))),
    { seed: 1, numRuns: 2000 },
  );
  expect(scriptLinks(`${'('.repeat(1e5)}${')'.repeat(1e5)};location.href="a"`)).toEqual(['a']);
});

test.each([
  ['location=this.value', true],
  ['if (this.value) top.location.href = this.options[this.selectedIndex].value', true],
  ["window.open(this.form.url.options[this.form.url.selectedIndex].value, '_top')", true],
  ["location = document.getElementById('s').value", true],
  ['location = $(this).val()', true],
  ["MM_jumpMenu('parent',this,0)", true],
  ['go(this)', true],
  ['springe(this.form)', true],
  ['jump()', true],
  ['this.form.submit()', false],
  ['submitForm(this)', false],
  ["__doPostBack('a','')", false],
  ["$.post('/a', this.value)", false],
  ["location = '/list?sort=' + this.value", false],
  ['document.images.a.src = this.value', false],
  ['recalculate()', false],
  ['', false],
])('navigatesByValue(%s) is %s', (code, expected) => {
  expect(navigatesByValue(code)).toBe(expected);
});

test('tells addresses from other option values', () => {
  const addresses = ['/c', 'c.htm', '../c/', 'news/', '?page=2', 'http://h.test/', ' c.php?a=b ', '/', 'my page.htm'];
  const others = ['', '#', 'large', '12', '1.5', '1/2', 'Europe/Paris', 'text/html', 'a.jpg', 'a@h.test', 'tel:1'];
  expect([...addresses, ...others].filter(looksLikeAddress)).toEqual(addresses);
});
