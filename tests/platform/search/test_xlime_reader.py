import pytest

from linkedtv.content.readers import Source
from linkedtv.content.readers.formats import format_of
from linkedtv.content.readers.source import ReadOptions
from linkedtv.errors import InputError

TRIG = '''@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix kdo: <http://kdo.render-project.eu/kdo#> .
@prefix ma: <http://www.w3.org/ns/ma-ont#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sioc: <http://rdfs.org/sioc/ns#> .
@prefix xlime: <http://xlime-project.org/vocab/> .
{ <http://example.org/g> dcterms:title "Annotations" . }
<http://example.org/g> {
  <http://example.org/post> a sioc:MicroPost ; sioc:content "Grüße aus München" ; dcterms:language "de" ;
    dcterms:created "2014-08-25T21:51:00" ; dcterms:source <http://example.org/forum#p1#5> ;
    xlime:hasAnnotation [ xlime:hasConfidence 0.86 ; xlime:hasEntity <http://de.dbpedia.org/resource/M%C3%BCnchen> ] ,
      [ xlime:hasEntity <http://rdf.freebase.com/ns/m.02h6_6p> ] .
  <http://example.org/news> a kdo:NewsArticle ; dcterms:title "Harvest" ; sioc:content "Quinces are ripe." .
  <http://example.org/tv> ma:hasTrack <http://example.org/tv/video> .
  <http://example.org/tv/video> a ma:VideoTrack ; sioc:content """
84207500.000000, BREAKING, NEWS
""" .
  <http://example.org/tv/audio> a ma:AudioTrack ; ma:hasLanguage [ rdfs:label "en" ] ;
    xlime:hasRecognisedSpeech [ xlime:hasASRText " good evening " ; xlime:hasStreamPosition 8.420747e+07 ] ,
      [ xlime:hasASRText "the glacier" ; xlime:hasStreamPosition 8.420749e+07 ] .
}
'''


def read(text, name="stream.trig", encoding="utf-8"):
    source = Source(name, text.encode(encoding))
    return format_of(source).read("items", source, ReadOptions()).items


def test_posts_articles_speech_and_screen_text():
    post, article, programme = read(TRIG)
    assert (post.kind, post.lang, post.text, post.published.hour) == ("post", "de", "Grüße aus München", 21)
    assert [entity.degree for entity in post.entities] == [0.86]
    assert (article.kind, article.title, article.entities) == ("article", "Harvest", None)
    assert (programme.id, programme.lang) == ("http://example.org/tv", "en")
    assert [(cue.start, cue.end, cue.text) for cue in programme.cues] == [
        (0, 20, "good evening"),
        (20, 60, "the glacier"),
        (30, 35, "BREAKING NEWS"),
    ]


def test_a_misnamed_file_from_windows_reads_the_same():
    assert read(TRIG.replace("\n", "\r\n"), "stream.txt", "utf-16") == read(TRIG)


def test_what_was_imported_is_found_across_languages(api):
    api.engine.library.add(read(TRIG))
    assert [item["id"] for item in api("GET", "/search", q="Munich")["items"]] == ["http://example.org/post"]
    assert api("GET", "/search", q="breaking")["items"][0]["position"] == 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRIG.replace('"Harvest" ;', '"Harvest"'), "line 13: is not valid TriG"),
        (TRIG.replace("8.420747e+07", '"soon"'), "hasStreamPosition must be a number"),
        (TRIG.replace("84207500.000000,", ""), "must start with its stream position"),
        ("<urn:a> <urn:b> <urn:c> .", "kb import"),
    ],
)
def test_faults_name_their_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
