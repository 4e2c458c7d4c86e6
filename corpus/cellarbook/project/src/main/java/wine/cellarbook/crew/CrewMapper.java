package wine.cellarbook.crew;

import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.*;

@Mapper
interface CrewMapper {

  @Insert("insert into wineries (id, name) values (#{id}, #{name})")
  void insertWinery(String id, String name);

  @Insert("""
      insert into members (id, winery_id, email, password_hash, display_name, role)
      values (#{id}, #{wineryId}, #{email}, #{passwordHash}, #{displayName}, #{role})""")
  void insert(Member member);

  @Update("update members set display_name = #{displayName}, phone = #{phone}, role = #{role} where id = #{id}")
  void update(Member member);

  @Select("select * from members where email = #{email}")
  Optional<Member> byEmail(String email);

  @Select("select * from members where id = #{id} and winery_id = #{wineryId}")
  Optional<Member> byId(String id, String wineryId);

  @Select("select * from members where winery_id = #{wineryId} order by display_name")
  List<Member> ofWinery(String wineryId);

  @Insert("insert into tokens values (#{digest}, #{memberId}, dateadd(hour, 12, current_timestamp))")
  void insertToken(String digest, String memberId);

  @Select("""
      select m.* from members m join tokens t on t.member_id = m.id
      where t.digest = #{digest} and t.expires_at > current_timestamp""")
  Optional<Member> byToken(String digest);
}
