<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://example.com/</loc></url>
<url><loc>https://example.com/shop/</loc></url>
<url><loc>https://example.com/shop/caps.html</loc></url>
<url><loc>https://example.com/shop/berets.html</loc></url>
<url><loc>https://example.com/shop/boaters.html</loc></url>
<url><loc>https://example.com/shop/thanks.html</loc></url>
<url><loc>https://example.com/blog/</loc></url>
<url><loc>https://example.com/blog/felt.html</loc></url>
<url><loc>https://example.com/blog/launch.html</loc></url>
<url><loc>https://example.com/drafts/spring.html</loc></url>
</urlset>
