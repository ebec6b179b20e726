import { expect, test } from 'vitest';
import { actionIn } from '../../src/judge/actions/address.js';

const keys = (text) => text.trim().split(/\s+/);

const ACTIONS = keys(`
  /logout.php /manual/logout.php /user/logout /users/sign_out /Account/LogOff /log-out/ /logout.html /logout.do;jsessionid=1
  /library/books/3/delete /logout/ab12 /unsubscribe/abc /2020/logout
  /cart/add/7 /cart/clear /checkout/cart/add/uenc/x/product/7/ /posts/3/delete /posts/3/edit /post/delete/3 /delete/3
  /vote/up/3 /cart/change?line=1 /?wc-ajax=add_to_cart /posts/2020/delete /tags/3/delete /tag/delete/3 /comment/delete /posts/my-title/delete /items/destroy?id=3 /add-to-cart/7
  /delete.php /delete_post.php /deletePost.aspx?id=1 /delitem.asp?id=1 /addToCart.jsp /cart_add.php?id=1 /vote.cgi?id=1
  /edit.php?id=1 /user_logout.php /index.php/cart/add/7 /?/cart/add/7 /?q=node/3/delete /?q=user/logout /?q=logout
  /wp-login.php?action=logout /?add-to-cart=7 /?remove_item=ab /?add_to_wishlist=7 /?delete=3 /?del_id=3 /?logout
  /?unsubscribe=a /?action=buy_now /?mode=delete /?op=vote /?act=Reg /doku.php?id=a&do=edit /?do=login /?do%5Bsave%5D=1
  /?task=user.logout /?fuseaction=cart.addItem /?cmd=DeleteUser /?route=checkout/cart/add /?route=account%2Flogout
  /?a=1;action=markasread /?page=logout /?tx_shop%5Baction%5D=delete /?action=delete_history /?action=add_to_list
  /?_wpnonce=1 /?sesskey=1 /?sectok=1 /?csrf_token=1
  /deletenews.php?id=5 /removeWidget.asp?n=1 /deletezeile.php?n=1 /gaestedelete.php?id=1 /delnews.php?id=1 /rezeptloeschen.php?id=2
  /index.php?page=delete&id=5 /index.php?p=delete_post&id=5 /gb.php?todo=delete&id=5 /gb.php?action=delnews&id=5
  /files.php?a=rm&f=a.txt /x.php?was=loeschen&nr=3 /x.php?any=delete_widget&n=3 /?action=deletewidget /?deletewidget=3
  /tktedit/7f3a9c /cmtedit/12 /tktedit?name=7f3a9c /wikiedit?name=Home /deletewidget/12 /deletepost/my-title /product_info.php?products_id=3&action=notify
  /abmelden /?aktion=l%C3%B6schen /?aktion=l%F6schen /d%C3%A9connexion /panier/ajouter/3 /supprimer.php?id=1 /cerrar-sesion
  /?accion=eliminar /?azione=cancella /excluir.asp?id=1 /uitloggen /wyloguj /?akcja=usun /udalit.php?id=1
  /%D0%B2%D1%8B%D0%B9%D1%82%D0%B8
  /n.nsf/0/a?DeleteDocument /n.nsf/0/a?deletedocument&Login /n.nsf/0/a?EditDocument /n.nsf/f?CreateDocument
  /item/feature/id/3/form_key/Ab3dE6gH9jK2mN5p/ /?id=3&hide=1&token=9f86d081884c7d65 /publish.php?_token=9f86d081884c7d65
`);

const PAGES = keys(`
  / /how-to-delete-your-account /delete-account /how-to-logout.php /delete-your-account.php /blog/vote /2020/05/delete
  /sql-delete.html /docs/delete.html /library/remove.html /manual/en/function.delete.php /docs/delete.php /docs/auth/logout.html
  /docs/logout /docs/sql/delete /wiki/Delete /wiki/Logout /tag/vote/ /tag/logout/ /tag/vote/page/2/ /category/buy/2 /vote /vote/2024 /watch/123 /watch?v=1
  /watch.php?v=1 /buy/123 /products/12/del-monte /delete.html?highlight=a /update.php /report.php?id=1 /post.php?id=1 /post/3
  /article.php?id=3 /address.php?id=1 /editorial.php?id=1 /vote_results.php?id=1 /costa_del_sol.php?lang=en /login /register
  /?title=Delete /?id=wiki:edit /?q=delete /voter/12 /news/2019/update /products/trash?page=2 /subscribe?ref=1 /?s=logout /?page=delete /?tag=vote /?action=view /?action=show_post /?op=viewarticle
  /?do=search /?mode=list /?mode=thread /?mode=post&id=1 /?action=report&id=1 /?act=Post_List /?action=view_vote /?event=rock-the-vote
  /?job=post-doc /?a=blob;f=delete.c /?c=trash /?edit=0 /?order=add /?sort=vote /?transaction=buy /?route=product/product /?p=12 /?%
  /delivery.php?id=1 /delhi.php?id=1 /deleted.php?id=1 /removers.php?id=1 /destroyers/12 /eraser/12 /removal.php?id=2 /eliminatoria/3
  /?page=delete&lang=en /?q=delete&page=2 /search?term=remove&cat=3 /?title=Delete&oldid=3 /?page=how-to-delete&id=3 /?status=deleted&id=3
  /?city=del-mar&id=3 /?band=rem&id=3 /?unit=rm&size=3 /?state=del&id=3 /credit/12 /reddit/12 /news/edits /blog/update/spring /newsupdate/12 /videoedit /video-edit/tips /docs/wikiedit/intro /photoeditor/3 /model/3 /photo-edit/tips
  /?del=2020-01-01&al=2020-02-01 /search?q=logout
  /n.nsf/0/a?OpenDocument /n.nsf/v?ReadViewEntries /wiki.pl?ChangeLog /wiki.pl?UpdateNews /?9f86d081884c7d659a2feaa0c55ad015
  /download.php?id=3&token=9f86d081884c7d65 /block?token=9f86d081884c7d65 /security/csrf/how-it-works-in-browsers
`);

test.each(ACTIONS)('%s is an action', (key) => {
  expect(key).toContain(actionIn(key)?.evidence ?? 'some evidence');
});

test.each(PAGES)('%s is a page', (key) => {
  expect(actionIn(key)).toBeUndefined();
});

test.each([
  ['/shop.php?id=7&action=buy_now', 'action=buy_now'],
  ['/a/logout.php?next=/', 'logout.php'],
  ['/a?_wpnonce=secret', '_wpnonce'],
  ['/a?top=3&9f86d081884c7d659a2feaa0c55ad015=1', 'a token'],
])('the evidence in %s is %s', (key, evidence) => {
  expect(actionIn(key).evidence).toBe(evidence);
});

test.each(
  keys(
    '/video.php?action=watch&id=12 /homes.php?mode=buy&town=a /products/lock/1234 /flag.php?country=de /?do=watch_video',
  ),
)('a label may overrule %s', (key) => expect(actionIn(key).mayBeName).toBe(true));

test.each(
  keys(`/?action=buy_now /?action=delete /cart/update/3 /vote.php?id=1 /?action=watch&sesskey=1 /lock.php?id=1&do=remove
    /products/lock/12/delete /?action=watch_delete /logout`),
)('no label overrules %s', (key) => expect(actionIn(key).mayBeName).toBe(false));
